<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
             xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
             xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
             xmlns:di="http://www.omg.org/spec/DD/20100524/DI"
             xmlns:flowable="http://flowable.org/bpmn"
             xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             id="starwright" targetNamespace="urn:starwright">

  <error id="load_failed" errorCode="load_failed"/>

  <process id="starwright_load" name="Load" isExecutable="true">
    <documentation>One load. Its business key is the load's id. Each service task sends the load down a Camel route.</documentation>

    <startEvent id="started" name="Load started"/>

    <subProcess id="work" name="Work out the change, then publish it">
      <startEvent id="work_started"/>
      <serviceTask id="prepare" name="Prepare" flowable:expression="${routes.call('direct:prepare', execution)}"/>
      <serviceTask id="extract" name="Extract" flowable:expression="${routes.call('direct:extract', execution)}"/>
      <serviceTask id="validate" name="Validate" flowable:expression="${routes.call('direct:validate', execution)}"/>
      <exclusiveGateway id="rows_checked" name="Anything to ask?" default="rows_checked_to_load"/>
      <userTask id="approve_rows" name="Approve the screened rows"/>
      <exclusiveGateway id="rows_decided" default="rows_decided_to_rows_aborted"/>
      <endEvent id="rows_aborted">
        <errorEventDefinition errorRef="load_failed"/>
      </endEvent>
      <serviceTask id="load" name="Load" flowable:expression="${routes.call('direct:load', execution)}"/>
      <serviceTask id="aggregate" name="Aggregate" flowable:expression="${routes.call('direct:aggregate', execution)}"/>
      <serviceTask id="reconcile" name="Reconcile" flowable:expression="${routes.call('direct:reconcile', execution)}"/>
      <exclusiveGateway id="totals_checked" name="Anything to ask?" default="totals_checked_to_publish"/>
      <userTask id="approve_totals" name="Approve the totals"/>
      <exclusiveGateway id="totals_decided" default="totals_decided_to_totals_aborted"/>
      <endEvent id="totals_aborted">
        <errorEventDefinition errorRef="load_failed"/>
      </endEvent>
      <serviceTask id="publish" name="Publish" flowable:expression="${routes.call('direct:publish', execution)}"/>
      <endEvent id="work_done"/>

      <sequenceFlow id="work_started_to_prepare" sourceRef="work_started" targetRef="prepare"/>
      <sequenceFlow id="prepare_to_extract" sourceRef="prepare" targetRef="extract"/>
      <sequenceFlow id="extract_to_validate" sourceRef="extract" targetRef="validate"/>
      <sequenceFlow id="validate_to_rows_checked" sourceRef="validate" targetRef="rows_checked"/>
      <sequenceFlow id="rows_checked_to_load" name="no" sourceRef="rows_checked" targetRef="load"/>
      <sequenceFlow id="rows_checked_to_approve_rows" name="yes" sourceRef="rows_checked" targetRef="approve_rows">
        <conditionExpression xsi:type="tFormalExpression">${needsApproval}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="approve_rows_to_rows_decided" sourceRef="approve_rows" targetRef="rows_decided"/>
      <sequenceFlow id="rows_decided_to_load" name="go on" sourceRef="rows_decided" targetRef="load">
        <conditionExpression xsi:type="tFormalExpression">${approved}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="rows_decided_to_rows_aborted" name="abort" sourceRef="rows_decided" targetRef="rows_aborted"/>
      <sequenceFlow id="load_to_aggregate" sourceRef="load" targetRef="aggregate"/>
      <sequenceFlow id="aggregate_to_reconcile" sourceRef="aggregate" targetRef="reconcile"/>
      <sequenceFlow id="reconcile_to_totals_checked" sourceRef="reconcile" targetRef="totals_checked"/>
      <sequenceFlow id="totals_checked_to_publish" name="no" sourceRef="totals_checked" targetRef="publish"/>
      <sequenceFlow id="totals_checked_to_approve_totals" name="yes" sourceRef="totals_checked" targetRef="approve_totals">
        <conditionExpression xsi:type="tFormalExpression">${needsApproval}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="approve_totals_to_totals_decided" sourceRef="approve_totals" targetRef="totals_decided"/>
      <sequenceFlow id="totals_decided_to_publish" name="go on" sourceRef="totals_decided" targetRef="publish">
        <conditionExpression xsi:type="tFormalExpression">${approved}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="totals_decided_to_totals_aborted" name="abort" sourceRef="totals_decided" targetRef="totals_aborted"/>
      <sequenceFlow id="publish_to_work_done" sourceRef="publish" targetRef="work_done"/>
    </subProcess>

    <serviceTask id="finish" name="Finish" flowable:expression="${routes.call('direct:finish', execution)}"/>
    <serviceTask id="notify" name="Notify" flowable:expression="${routes.call('direct:notify', execution)}"/>
    <endEvent id="published" name="Published"/>

    <boundaryEvent id="work_failed" name="Any failure" attachedToRef="work">
      <errorEventDefinition errorRef="load_failed"/>
    </boundaryEvent>
    <serviceTask id="discard" name="Discard" flowable:expression="${routes.call('direct:discard', execution)}"/>
    <serviceTask id="notify_failure" name="Mail the cause" flowable:expression="${routes.call('direct:notify', execution)}"/>
    <endEvent id="failed" name="Failed"/>

    <sequenceFlow id="started_to_work" sourceRef="started" targetRef="work"/>
    <sequenceFlow id="work_to_finish" sourceRef="work" targetRef="finish"/>
    <sequenceFlow id="finish_to_notify" sourceRef="finish" targetRef="notify"/>
    <sequenceFlow id="notify_to_published" sourceRef="notify" targetRef="published"/>
    <sequenceFlow id="work_failed_to_discard" sourceRef="work_failed" targetRef="discard"/>
    <sequenceFlow id="discard_to_notify_failure" sourceRef="discard" targetRef="notify_failure"/>
    <sequenceFlow id="notify_failure_to_failed" sourceRef="notify_failure" targetRef="failed"/>
  </process>

  <bpmndi:BPMNDiagram id="diagram">
    <bpmndi:BPMNPlane id="plane" bpmnElement="starwright_load">
      <bpmndi:BPMNShape id="started_shape" bpmnElement="started">
        <dc:Bounds x="20" y="75" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_shape" bpmnElement="work" isExpanded="true">
        <dc:Bounds x="80" y="20" width="1060" height="205"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_started_shape" bpmnElement="work_started">
        <dc:Bounds x="95" y="75" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="prepare_shape" bpmnElement="prepare">
        <dc:Bounds x="150" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="extract_shape" bpmnElement="extract">
        <dc:Bounds x="265" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="validate_shape" bpmnElement="validate">
        <dc:Bounds x="380" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="rows_checked_shape" bpmnElement="rows_checked" isMarkerVisible="true">
        <dc:Bounds x="495" y="70" width="40" height="40"/>
        <bpmndi:BPMNLabel><dc:Bounds x="460" y="50" width="110" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="approve_rows_shape" bpmnElement="approve_rows">
        <dc:Bounds x="470" y="152" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="rows_decided_shape" bpmnElement="rows_decided" isMarkerVisible="true">
        <dc:Bounds x="600" y="160" width="40" height="40"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="rows_aborted_shape" bpmnElement="rows_aborted">
        <dc:Bounds x="690" y="165" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="load_shape" bpmnElement="load">
        <dc:Bounds x="575" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="aggregate_shape" bpmnElement="aggregate">
        <dc:Bounds x="690" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="reconcile_shape" bpmnElement="reconcile">
        <dc:Bounds x="805" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="totals_checked_shape" bpmnElement="totals_checked" isMarkerVisible="true">
        <dc:Bounds x="915" y="70" width="40" height="40"/>
        <bpmndi:BPMNLabel><dc:Bounds x="880" y="50" width="110" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="approve_totals_shape" bpmnElement="approve_totals">
        <dc:Bounds x="890" y="152" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="totals_decided_shape" bpmnElement="totals_decided" isMarkerVisible="true">
        <dc:Bounds x="1010" y="160" width="40" height="40"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="totals_aborted_shape" bpmnElement="totals_aborted">
        <dc:Bounds x="1097" y="165" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="publish_shape" bpmnElement="publish">
        <dc:Bounds x="985" y="62" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_done_shape" bpmnElement="work_done">
        <dc:Bounds x="1097" y="75" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="finish_shape" bpmnElement="finish">
        <dc:Bounds x="805" y="257" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="notify_shape" bpmnElement="notify">
        <dc:Bounds x="920" y="257" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="published_shape" bpmnElement="published">
        <dc:Bounds x="1040" y="270" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_failed_shape" bpmnElement="work_failed">
        <dc:Bounds x="135" y="210" width="30" height="30"/>
        <bpmndi:BPMNLabel><dc:Bounds x="70" y="245" width="70" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="discard_shape" bpmnElement="discard">
        <dc:Bounds x="205" y="257" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="notify_failure_shape" bpmnElement="notify_failure">
        <dc:Bounds x="320" y="257" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="failed_shape" bpmnElement="failed">
        <dc:Bounds x="440" y="270" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNEdge id="work_started_to_prepare_edge" bpmnElement="work_started_to_prepare">
        <di:waypoint x="125" y="90"/>
        <di:waypoint x="150" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="prepare_to_extract_edge" bpmnElement="prepare_to_extract">
        <di:waypoint x="240" y="90"/>
        <di:waypoint x="265" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="extract_to_validate_edge" bpmnElement="extract_to_validate">
        <di:waypoint x="355" y="90"/>
        <di:waypoint x="380" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="validate_to_rows_checked_edge" bpmnElement="validate_to_rows_checked">
        <di:waypoint x="470" y="90"/>
        <di:waypoint x="495" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_checked_to_load_edge" bpmnElement="rows_checked_to_load">
        <di:waypoint x="535" y="90"/>
        <di:waypoint x="575" y="90"/>
        <bpmndi:BPMNLabel><dc:Bounds x="535" y="72" width="24" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_checked_to_approve_rows_edge" bpmnElement="rows_checked_to_approve_rows">
        <di:waypoint x="515" y="110"/>
        <di:waypoint x="515" y="152"/>
        <bpmndi:BPMNLabel><dc:Bounds x="520" y="120" width="26" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="approve_rows_to_rows_decided_edge" bpmnElement="approve_rows_to_rows_decided">
        <di:waypoint x="560" y="180"/>
        <di:waypoint x="600" y="180"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_decided_to_load_edge" bpmnElement="rows_decided_to_load">
        <di:waypoint x="620" y="160"/>
        <di:waypoint x="620" y="118"/>
        <bpmndi:BPMNLabel><dc:Bounds x="625" y="132" width="40" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_decided_to_rows_aborted_edge" bpmnElement="rows_decided_to_rows_aborted">
        <di:waypoint x="640" y="180"/>
        <di:waypoint x="690" y="180"/>
        <bpmndi:BPMNLabel><dc:Bounds x="642" y="162" width="40" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="load_to_aggregate_edge" bpmnElement="load_to_aggregate">
        <di:waypoint x="665" y="90"/>
        <di:waypoint x="690" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="aggregate_to_reconcile_edge" bpmnElement="aggregate_to_reconcile">
        <di:waypoint x="780" y="90"/>
        <di:waypoint x="805" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="reconcile_to_totals_checked_edge" bpmnElement="reconcile_to_totals_checked">
        <di:waypoint x="895" y="90"/>
        <di:waypoint x="915" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_checked_to_publish_edge" bpmnElement="totals_checked_to_publish">
        <di:waypoint x="955" y="90"/>
        <di:waypoint x="985" y="90"/>
        <bpmndi:BPMNLabel><dc:Bounds x="955" y="72" width="24" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_checked_to_approve_totals_edge" bpmnElement="totals_checked_to_approve_totals">
        <di:waypoint x="935" y="110"/>
        <di:waypoint x="935" y="152"/>
        <bpmndi:BPMNLabel><dc:Bounds x="940" y="120" width="26" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="approve_totals_to_totals_decided_edge" bpmnElement="approve_totals_to_totals_decided">
        <di:waypoint x="980" y="180"/>
        <di:waypoint x="1010" y="180"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_decided_to_publish_edge" bpmnElement="totals_decided_to_publish">
        <di:waypoint x="1030" y="160"/>
        <di:waypoint x="1030" y="118"/>
        <bpmndi:BPMNLabel><dc:Bounds x="1035" y="132" width="40" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_decided_to_totals_aborted_edge" bpmnElement="totals_decided_to_totals_aborted">
        <di:waypoint x="1050" y="180"/>
        <di:waypoint x="1097" y="180"/>
        <bpmndi:BPMNLabel><dc:Bounds x="1051" y="162" width="40" height="16"/></bpmndi:BPMNLabel>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="publish_to_work_done_edge" bpmnElement="publish_to_work_done">
        <di:waypoint x="1075" y="90"/>
        <di:waypoint x="1097" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="started_to_work_edge" bpmnElement="started_to_work">
        <di:waypoint x="50" y="90"/>
        <di:waypoint x="80" y="90"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="work_to_finish_edge" bpmnElement="work_to_finish">
        <di:waypoint x="850" y="225"/>
        <di:waypoint x="850" y="257"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="finish_to_notify_edge" bpmnElement="finish_to_notify">
        <di:waypoint x="895" y="285"/>
        <di:waypoint x="920" y="285"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="notify_to_published_edge" bpmnElement="notify_to_published">
        <di:waypoint x="1010" y="285"/>
        <di:waypoint x="1040" y="285"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="work_failed_to_discard_edge" bpmnElement="work_failed_to_discard">
        <di:waypoint x="150" y="240"/>
        <di:waypoint x="150" y="285"/>
        <di:waypoint x="205" y="285"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="discard_to_notify_failure_edge" bpmnElement="discard_to_notify_failure">
        <di:waypoint x="295" y="285"/>
        <di:waypoint x="320" y="285"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="notify_failure_to_failed_edge" bpmnElement="notify_failure_to_failed">
        <di:waypoint x="410" y="285"/>
        <di:waypoint x="440" y="285"/>
      </bpmndi:BPMNEdge>
    </bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</definitions>
